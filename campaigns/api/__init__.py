from campaigns.api import campaigns, log, members, pictures

urlpatterns = [
    *campaigns.urlpatterns,
    *members.urlpatterns,
    *log.urlpatterns,
    *pictures.urlpatterns,
]
