"""Says whose sheet or move a refused value belonged to, which the rules know only by an id."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from characters.selectors import character_for
from rules.values.refusals import Misfit, NotFound


class CharacterNamingMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        if not (isinstance(error, Misfit) and request.user.is_authenticated):
            return
        in_url = request.resolver_match and request.resolver_match.kwargs.get("character_id")
        if character_id := error.character or in_url:
            with suppress(NotFound):
                _, character = character_for(request.user, UUID(str(character_id)))
                error.message = f"{character.name}: {error.message}"
