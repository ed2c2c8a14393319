"""What the API's page says above its operations."""

INTRODUCTION = """\
Tenfold is a table for dice-pool storytelling games. Whatever its pages do in a campaign, a program
can do here: keep sheets, roll, fight, post, and follow the log.

**To start,** make a token under [Account](/account/tokens/) and give it to Authorize, or send it as
`Authorization: Bearer TOKEN`. Then list your `campaigns/`, list one's `characters/`, and POST to a
character's `rolls/`. The operations under `systems/` need no token.

- A token acts as its maker. What they may not see is left out of an answer, or is a 404.
- A campaign plays `storyteller`, `unknown` or `challenges`. Where a body has several shapes, send
  that of the campaign's system.
- A fight or a call lists the `actions` that you have now. Each is an operation of its own.
- A `preview/` or an `odds/` rolls nothing and stores nothing.
- A list has `results` and the address of the `next` page. A PATCH merges (RFC 7396).
- A POST that is repeated with the same `Idempotency-Key` acts once.
- An error is a problem document (RFC 9457): `detail` names the cause, and `field` the field.
- Routes and fields stay in later versions. New ones may come, so ignore those that you don't know.
"""

# By tag, in the order of the page.
GROUPS = {
    "accounts": "Who the token acts as, and deleting that account.",
    "campaigns": "Campaigns, their settings and their house rules.",
    "members": "Who is in a campaign, their roles, and invites.",
    "table": "Who plays whom, who is here, and the NPCs that the party has met.",
    "sheets": "Characters, what a sheet or the whole party can do, and their files.",
    "claims": "Characters that a GM offers and a player claims.",
    "experience": "Awards, prices, and buying dots.",
    "template": "The traits, tracks and fields that a campaign adds to every sheet.",
    "sheet_templates": "A campaign's template as a file, out and in.",
    "catalogue": "Tenfold's own spells, for a catalogue that lacks them.",
    "rolls": "Rolls, their odds, and what changes one afterwards, such as Luck.",
    "typed_rolls": "Rolls from text, such as `dex + melee 7` or another tool's notation.",
    "calls": "Rolls that a GM asks for: contests, long tasks, group rolls and Challenges.",
    "effects": "Spells, falls and traps outside a fight, in Storyteller.",
    "combat": "Fights and their moves, prepared fights, and the bestiary.",
    "forecast": "How a fight is likely to go, for GMs.",
    "log": "Events and their stream, talk, pins, undo, redaction, and your inbox.",
    "evenings": "Ending an evening, with rest, experience and a recap.",
    "scenes": "Play by post: scenes, posts and plans. Also search.",
    "journal": "Markdown pages, who reads them, their links and their history.",
    "pictures": "Pictures for texts, portraits and covers.",
    "reports": "The log and scenes as Markdown, and the rolls as CSV.",
    "archive": "Whole campaigns out and in, and handing over the places in an imported one.",
    "webhooks": "Sending a campaign's log to Discord or to a program.",
    "mail": "Your mail address and reminders.",
    "rules": "Each system's rules, scores for given dice, and exact odds. They need no token.",
}
