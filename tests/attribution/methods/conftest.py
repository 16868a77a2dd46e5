from tests.attribution.llm.conftest import _no_real_account, model, provider, server

__all__ = ["_no_real_account", "model", "provider", "server"]
