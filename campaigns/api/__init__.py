from campaigns.api import log

urlpatterns = [*log.urlpatterns]
