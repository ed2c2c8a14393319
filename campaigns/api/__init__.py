from campaigns.api import campaigns, log, members

urlpatterns = [*campaigns.urlpatterns, *members.urlpatterns, *log.urlpatterns]
