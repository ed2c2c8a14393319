"""Challenges: a Skill against a Difficulty, with dice only for those who pay to Boost."""
