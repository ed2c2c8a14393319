from campaigns.api import campaigns, catalogue, log, members, pictures

urlpatterns = [
    *campaigns.urlpatterns,
    *catalogue.urlpatterns,
    *members.urlpatterns,
    *log.urlpatterns,
    *pictures.urlpatterns,
]
