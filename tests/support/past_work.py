"""Earlier work, for the tests of what a later chat is told."""

MIGRATION = "Migrate the orders table to uuid keys"
ENDING = "The orders column is converted. Backfilling invoices still remains."


def half_done(world, **options):
    chat = world.chat(**options)
    runs = ["edit db/orders.sql", ("make migrate", "Exit code 2\nlock timeout")]
    chat.work(MIGRATION, runs, ENDING)
    world.run("sync")
    return chat


def switch(world, branch):
    world.git(world.project, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
