from django.urls import path

from characters.views import calls, cast, claims, experience, rolls, sheet, template, typed_rolls

CAMPAIGN = "campaigns/<uuid:campaign_id>/"
CALL = "calls/<uuid:call_id>/"
ONE = "characters/<uuid:character_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}characters/", cast.cast, name="cast"),
    path(f"{CAMPAIGN}characters/new/", cast.create, name="new-character"),
    path(f"{CAMPAIGN}party/<slug:action>/", cast.act_on_party, name="party"),
    path(f"{CAMPAIGN}typed-roll/", typed_rolls.roll, name="typed-roll"),
    path(f"{CAMPAIGN}typed-roll/reading/", typed_rolls.reading, name="typed-reading"),
    path(ONE, sheet.sheet, name="sheet"),
    path(f"{ONE}history/", sheet.history, name="history"),
    path(f"{ONE}set/", sheet.set_value, name="set-value"),
    path(f"{ONE}skill/", sheet.add_skill, name="add-skill"),
    path(f"{ONE}skill/rename/", sheet.rename_skill, name="rename-skill"),
    path(f"{CAMPAIGN}template/", template.editor, name="template"),
    path(f"{CAMPAIGN}template/add/", template.add, name="add-to-template"),
    path(f"{CAMPAIGN}template/change/", template.change, name="change-template"),
    path(f"{CAMPAIGN}template/built-in/", template.set_built_in, name="set-built-in"),
    path(f"{CAMPAIGN}template/supplied/", template.load_supplied, name="supplied-template"),
    path(f"{ONE}entry/", sheet.save_entry, name="save-entry"),
    path(f"{ONE}edit/", sheet.edit, name="edit-character"),
    path(f"{ONE}actions/<slug:action>/", sheet.act, name="act"),
    path(f"{ONE}duplicate/", sheet.duplicate, name="duplicate"),
    path(f"{ONE}delete/", sheet.delete, name="delete-character"),
    path(f"{ONE}restore/", cast.restore, name="restore"),
    path(f"{ONE}offer/", claims.offer, name="offer-character"),
    path(f"{ONE}withdraw/", claims.withdraw, name="withdraw-character"),
    path(f"{ONE}claim/", claims.claim, name="claim-character"),
    path(f"{ONE}experience/", experience.ledger, name="experience"),
    path(f"{ONE}buy/", experience.buy, name="buy"),
    path(f"{CAMPAIGN}experience/", experience.set_terms, name="experience-terms"),
    path(f"{CAMPAIGN}award/", experience.award, name="award"),
    path("purchases/<uuid:entry_id>/approve/", experience.decide, {"approve": True}, "approve"),
    path("purchases/<uuid:entry_id>/decline/", experience.decide, {"approve": False}, "decline"),
    path(f"{ONE}preview/", rolls.preview, name="preview"),
    path(f"{ONE}odds/<slug:action>/", rolls.action_odds, name="action-odds"),
    path(f"{ONE}roll/", rolls.roll, name="roll"),
    path(f"{ONE}again/", rolls.again, name="again"),
    path("rolls/<uuid:roll_id>/reveal/", rolls.reveal, name="reveal"),
    path("rolls/<uuid:roll_id>/judge/", rolls.judge, name="judge"),
    path("rolls/<uuid:roll_id>/amend/<slug:amendment>/", rolls.amend, name="amend"),
    path(f"{CAMPAIGN}calls/new/", calls.start, name="start-call"),
    path(CALL, calls.call, name="call"),
    path(f"{CALL}preview/", calls.preview, name="preview-call"),
    path(f"{CALL}moves/<slug:action>/", calls.move, name="call-move"),
]
