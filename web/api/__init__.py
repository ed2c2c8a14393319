"""API routes from typed functions, on Django REST framework."""
