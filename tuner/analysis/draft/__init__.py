"""A first verifier, drafted from one example."""

from tuner.analysis.draft.drafting import Draft, draft

__all__ = ["Draft", "draft"]
