"""Servers that answer as each maker's documentation, or its users' reports, say that it does.

Each function is given a request, and returns that server's refusal of it, or None.
"""

from tests.support.scripted import Raw


def error(status, message, **fields):
    return Raw(status, {"error": {"message": message, **fields}})


def json_mode(request):
    return request.get("response_format", {}).get("type")


def openai(request):
    if "max_tokens" in request:
        message = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
        return error(400, message, param="max_tokens", code="unsupported_parameter")
    if request.get("temperature", 1) != 1:
        message = "Unsupported value: 'temperature' does not support 0.2 with this model."
        return error(400, message, param="temperature", code="unsupported_value")
    return None


def anthropic(request):
    if json_mode(request) == "json_object":
        return error(400, "response_format.type: Input should be 'json_schema'")
    if json_mode(request) == "json_schema" and not request["response_format"]["json_schema"].get("strict"):
        return error(400, "response_format.json_schema.strict: Field required")
    return None


def deepseek(request):
    if json_mode(request) == "json_schema":
        return error(400, "This response_format type is unavailable now")
    if request["max_tokens"] > 8192:
        return error(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]")
    return None


def qwen(request):
    if request.get("enable_thinking") is not False:
        return error(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    if json_mode(request) == "json_object" and "json" not in str(request["messages"]).lower():
        return error(400, "'messages' must contain the word 'json' in some form")
    return None


def lm_studio(request):
    if json_mode(request) == "json_object":
        return Raw(400, {"error": "'response_format.type' must be 'json_schema' or 'text'"})
    return None


def takes_all(request):
    return None


CHAT_SERVERS = {
    "OpenAI": openai,
    "Azure": openai,
    "Anthropic": anthropic,
    "Gemini": takes_all,
    "OpenRouter": takes_all,
    "DeepSeek": deepseek,
    "Qwen": qwen,
    "Ollama": takes_all,
    "LM Studio": lm_studio,
    "vLLM": takes_all,
    "llama.cpp": takes_all,
}


def behave_as(server, refusal_of):
    """Has a scripted server refuse what that provider refuses, and returns the requests that it refused."""
    answer, refused = server.respond, []

    def respond(request):
        if refusal := refusal_of(request):
            refused.append(request)
        return refusal or answer(request)

    server.respond = respond
    return refused
