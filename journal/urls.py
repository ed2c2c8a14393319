from django.urls import path

from journal.evenings import urls as evenings
from journal.views import reading, writing

JOURNAL, PAGE = "campaigns/<uuid:campaign_id>/journal/", "pages/<uuid:page_id>/"

urlpatterns = [
    path(JOURNAL, reading.journal, name="journal"),
    path(f"{JOURNAL}new/", writing.new_page, name="new-page"),
    path(f"{JOURNAL}add/", writing.create, name="create-page"),
    path(f"{JOURNAL}preview/", writing.preview, name="preview-page"),
    path(f"{JOURNAL}link-targets/", reading.link_targets, name="link-targets"),
    path(PAGE, reading.page, name="page"),
    path(f"{PAGE}edit/", writing.editor, name="page-editor"),
    path(f"{PAGE}history/", reading.history, name="page-revisions"),
    path(f"{PAGE}save/", writing.save, name="save-page"),
    path(f"{PAGE}revert/", writing.save, name="revert-page"),
    path(f"{PAGE}share/", writing.share, name="share-page"),
    path(f"{PAGE}show/", writing.show, name="show-page"),
    path(f"{PAGE}delete/", writing.delete, name="delete-page"),
    path(f"{PAGE}restore/", writing.restore, name="restore-page"),
    path("pictures/<uuid:picture_id>/show/", writing.show_picture, name="show-picture"),
    *evenings.urlpatterns,
]
