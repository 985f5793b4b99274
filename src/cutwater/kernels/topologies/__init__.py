"""The forms in which a network and its flow are held."""
