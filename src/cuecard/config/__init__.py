"""Settings, trust, project identity, and the policy that follows from them."""
