"""Who is looking at a campaign, and finding what is addressed to them."""
