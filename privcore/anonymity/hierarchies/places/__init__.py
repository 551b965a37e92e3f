"""Counties, cities, provinces and countries, from names, addresses or codes."""
