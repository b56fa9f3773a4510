"""`goodspend plan`: what to change. Rows go to standard output; assumptions and doubts to standard error."""

import typer

from app.cli import plan_follow_up, plan_savings, plan_sizing

plan = typer.Typer(help="Estimate what a change would do.", no_args_is_help=True)
plan.add_typer(plan_savings.commands)
plan.add_typer(plan_follow_up.commands)
plan.add_typer(plan_sizing.commands)

commands = typer.Typer()
commands.add_typer(plan, name="plan")
