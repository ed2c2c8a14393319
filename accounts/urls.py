from django.urls import path

from accounts.views import entry

urlpatterns = [
    path("sign-in/", entry.sign_in, name="sign_in"),
    path("sign-out/", entry.sign_out, name="sign_out"),
    path("sign-up/", entry.sign_up, name="sign_up"),
    path("first-run/<str:code>/", entry.first_run, name="first_run"),
    path("password/<uuid:user_id>/<str:code>/", entry.set_password, name="set_password"),
    path("demo/<uuid:user_id>/<str:code>/", entry.enter_demo, name="enter_demo"),
]
