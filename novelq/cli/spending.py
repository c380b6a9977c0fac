"""The `cost` and `budget` commands."""

import time

from novelq.cli import shelf, wording
from novelq.flow import operations, purse
from novelq.flow.cost import cost_of
from novelq.flow.opening import BudgetChange
from novelq.flow.status import status_of
from novelq.store import daybook


def show_cost(name: str, *, as_json: bool) -> None:
    book = shelf.book(name)
    cost = cost_of(book)
    if as_json:
        print(cost.model_dump_json(indent=2))
        return
    if book.spec.rehearsal:
        print("This is a rehearsal. Nothing was spent; these are the prices of the same calls on a real model.")
    lines = [(line.step, line.model, line.usage) for line in sorted(cost.lines, key=lambda line: -line.usage.cost_usd)]
    width = max((len(model) for _, model, _ in lines), default=5)
    print(f"{'Step':15}{'Model':{width}}{'Calls':>8}{'Tokens in':>14}{'cached':>14}{'out':>12}{'Cost':>11}")
    for step, model, usage in [*lines, ("In all", "", cost.spent)]:
        price = "unknown" if usage.unpriced_calls and not usage.cost_usd else f"${usage.cost_usd:,.2f}"
        counts = f"{usage.calls:8,}{usage.input_tokens:14,}{usage.cache_read_tokens:14,}{usage.output_tokens:12,}"
        print(f"{step:15}{model:{width}}{counts}{price:>11}")
    if cost.unused.calls:
        calls = wording.count(cost.unused.calls, "call")
        print(f"Of that, {wording.money(cost.unused)} went on {calls} that failed or were cut.")
    if cost.to_come and cost.to_come.calls > 0:
        in_all = wording.money(cost.spent.plus(cost.to_come))
        print(f"To the end: roughly {wording.money(cost.to_come)} more, {in_all} in all.")
    if cost.budget:
        print(f"Budget: {cost.budget}.")


def book_budget(name: str, change: BudgetChange) -> None:
    book = shelf.book(name)
    if change != BudgetChange():
        with book.transaction():
            budget = change.applied_to(book.run.budget)
            purse.require_countable(budget, book.run.models.values(), "--tokens N")
            operations.set_budget(book, budget)
    usage = book.attempts.usage
    print(f"The budget of {name}: {book.run.budget}. Used: ${usage.cost_usd:,.2f}, {usage.tokens:,} tokens.")
    idle = book.run.driver == "embedded" and not book.is_driven()
    if change != BudgetChange() and idle and status_of(book, time.time(), driven=False).state != "complete":
        print(f"Nothing is running it. To go on: {wording.resume_command(book)}")


def daily_budget(change: BudgetChange) -> None:
    library, now = shelf.library(), time.time()
    if change != BudgetChange():
        purse.set_daily(library, change.applied_to, now)
    day = daybook.load(library.root)
    spent = day.spent(now)
    used = f" Used today: ${spent.cost_usd:,.2f}, {spent.tokens:,} tokens." if day.budget else ""
    print(f"The library's budget for a day: {day.budget}.{used}")
