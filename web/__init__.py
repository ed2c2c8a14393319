"""What every app needs to speak HTTP. It imports no app."""
