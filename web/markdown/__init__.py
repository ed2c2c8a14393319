"""Posts, pages and talk as HTML, with the marks that Tenfold adds to Markdown."""
