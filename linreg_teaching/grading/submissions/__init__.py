"""Load and inspect submissions, without executing them."""
