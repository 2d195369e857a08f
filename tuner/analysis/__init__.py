"""Questions about a verifier, answered by judging again with other steps or other artifacts."""
