"""What a blow, a spell or a fall does to its targets. It holds outside a fight too."""
