"""What is sent out of Tenfold: webhooks and mail."""
