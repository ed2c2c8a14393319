"""Plain forms, as a browser without JavaScript sends them."""

from django.contrib.auth import get_user
from django.test import Client

PASSWORD = "seven pale dice"


def signed_in_as(client):
    return getattr(get_user(client), "name", None)


def give_password(person):
    person.user.set_password(PASSWORD)
    person.user.save()


def sign_in(name, password=PASSWORD, **options):
    return Client(**options).post("/sign-in/", {"username": name, "password": password})


def make_account(url, name, password=PASSWORD):
    return Client().post(url, {"name": name, "password": password})
