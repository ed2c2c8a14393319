urlpatterns = [*campaigns.urlpatterns, *members.urlpatterns, *log.urlpatterns]
