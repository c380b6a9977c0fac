"""What tokens cost."""

from novelq.story.usage import Usage


def priced(usage: Usage, model: str, base_url: str | None = None) -> Usage:
    """The usage with its cost: at the endpoint's prices where they are known, or else at the model's list price."""
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
    )
    for url in (base_url, None) if base_url else (None,):
        try:
            price = genai_prices.calc_price(counts, model.partition(":")[2], provider_api_url=url)
        except (LookupError, ValueError):
            continue
        return usage.model_copy(update={"cost_usd": round(float(price.total_price), 8)})
    return usage.model_copy(update={"unpriced_calls": usage.calls})
