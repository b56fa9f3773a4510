"""One name for each provider of hosted models. It is LiteLLM's, which cost reports and invoices also go by."""

from models.core.settings import name_key

_SPELLINGS = {
    "azure": ("azure.ai.openai", "az.ai.openai", "azure_openai", "azure-openai", "azure openai", "azure_text"),
    "azure_ai": ("azure.ai.inference", "az.ai.inference"),
    "bedrock": ("aws", "aws.bedrock", "aws_bedrock", "aws bedrock", "amazon-bedrock", "amazon_bedrock",
                "amazon bedrock", "bedrock_converse"),
    "cohere": ("cohere_chat",),
    "fireworks_ai": ("fireworks",),
    "gemini": ("google", "gcp.gemini", "gcp.gen_ai", "google_genai", "google.generative-ai"),
    "mistral": ("mistral_ai", "mistralai"),
    "openai": ("open_ai", "open ai", "text-completion-openai"),
    "together_ai": ("together", "togetherai"),
    "vertex_ai": ("gcp.vertex_ai", "google.vertex", "google_vertexai", "vertex", "vertexai", "vertex ai",
                  "vertex_ai_beta"),
    "xai": ("x_ai",),
}  # fmt: skip
PROVIDER_ALIASES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}


def provider_key(name: str) -> str:
    return PROVIDER_ALIASES.get(name_key(name), name_key(name))
