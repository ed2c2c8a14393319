"""What is sent out of Tenfold: webhooks, mail and pushes."""
