from django.urls import path

from accounts.views import admin, entry, profile

urlpatterns = [
    path("sign-in/", entry.sign_in, name="sign_in"),
    path("sign-out/", entry.sign_out, name="sign_out"),
    path("sign-up/", entry.sign_up, name="sign_up"),
    path("first-run/<slug:code>/", entry.first_run, name="first_run"),
    path("password/<uuid:user_id>/<slug:code>/", entry.set_password, name="set_password"),
    path("demo/<uuid:user_id>/<slug:code>/", entry.enter_demo, name="enter_demo"),
    path("account/", profile.profile, name="profile"),
    path("account/delete/", profile.delete_own_account, name="delete_own_account"),
    path("accounts/", admin.accounts, name="accounts"),
    path("accounts/sign-up/", admin.allow_sign_up, name="allow_sign_up"),
    path("accounts/<uuid:user_id>/", admin.change_status, name="change_status"),
    path("accounts/<uuid:user_id>/delete/", admin.delete_account, name="delete_account"),
]
