from django.urls import path

from journal.views import reading

PAGE = "pages/<uuid:page_id>/"

urlpatterns = [
    path(PAGE, reading.page, name="page"),
]
