"""Pictures: taking them in, keeping them and serving them. `campaigns.embeds` finds who may."""
