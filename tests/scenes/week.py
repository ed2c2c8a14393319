"""A party of four in an open scene, in any system."""

SHEETS = {
    "storyteller": {
        "attributes": {"dexterity": 2},
        "abilities": {"Stealth": 1},
        "luck": {"permanent": 2},
    },
    "unknown": {"attributes": {"dexterity": 2, "constitution": 3}, "skills": {"Stealth": 1}},
    "challenges": {"skills": {"Stealth": 5}, "willpower": 6},
}
OPENING = "The **mill** is dark."


class Week:
    """Pia plays Milya and Otto plays Tom. Bill and Ann have players of their own."""

    def __init__(self, table):
        self.table, self.gm, self.pia, self.otto = table, table.gm, table.player, table.other
        self.bea, self.abe = table.seat("Bea", "player"), table.seat("Abe", "player")
        players = {"Milya": self.pia, "Tom": self.otto, "Bill": self.bea, "Ann": self.abe}
        sheet = SHEETS[table.campaign.system_key]
        self.ids = {name: table.character(who, name, sheet) for name, who in players.items()}

    def open(self, **fields):
        body = {"title": "The old mill", "text": OPENING, **fields}
        self.id = self.gm.post(f"{self.table.path}scenes/", body)["id"]
        self.path = f"scenes/{self.id}/"
        self.url = f"/{self.path}"
        return self

    def post(self, person, text="I wait.", status=None, **fields):
        return person.post(f"{self.path}posts/", {"text": text, **fields}, status=status)

    def posts(self, person, query=""):
        return person.get(f"{self.path}posts/?limit=200&{query}")["results"]

    def texts(self, person, query=""):
        return [post["text"] for post in self.posts(person, query)]

    def search(self, person, words):
        return person.get(f"{self.table.path}search/?q={words}")["results"]

    def inbox(self, person):
        return [each["text"] for each in person.get("inbox/")["results"]]
