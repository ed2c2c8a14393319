# The project's own pinned tools, so a commit is checked as CI checks it: uvx pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: uv run ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: uv run ruff format
        language: system
        types: [python]
      - id: djlint
        name: djlint
        entry: uv run djlint --lint
        language: system
        files: ^templates/.*\.html$
