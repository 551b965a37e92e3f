"""The sentences that commit a policy's owner, and what became of each."""
