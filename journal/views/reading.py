from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from journal.selectors import page_for, project_page
from web.markdown import as_html


def page(request: SignedIn, page_id: UUID) -> HttpResponse:
    viewer, row = page_for(request.user, page_id)
    view = project_page(viewer, row)
    context = {"viewer": viewer, "page": view, "html": as_html(view.text)}
    return render(request, "journal/page.html", context)
