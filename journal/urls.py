from django.urls import path

from journal.evenings import urls as evenings
from journal.views import reading

PAGE = "pages/<uuid:page_id>/"

urlpatterns = [
    path(PAGE, reading.page, name="page"),
    *evenings.urlpatterns,
]
