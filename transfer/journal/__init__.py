"""The journal as a folder of Markdown files, in and out, as Obsidian keeps them."""
