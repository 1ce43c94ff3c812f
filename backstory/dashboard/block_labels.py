"""What the pages say of a context block and its lines."""

from django.utils.translation import gettext_lazy as _

SECTIONS = {
    "vital": _("Vital constraints"),
    "pinned": _("Pinned"),
    "identity": _("About the user"),
    "instruction": _("Standing requests"),
    "preference": _("Preferences"),
}
LINE_REASONS = {
    "read": _("The user said it, and it was read as lasting."),
    "drawn": _("The LLM marked it as lasting."),
    "chosen": _("Somebody put it in."),
    "pinned": _("Somebody pinned it."),
    "match": _("It matches the message."),
    "conversation": _("It is from the conversation that was asked for."),
    "reply": _("It is the reply to a match."),
    "neighbour": _("The turn beside it needs it."),
    "update": _("It may change another line."),
    "decision": _("It tells what was decided."),
}
READINGS = {
    "vital": _("Vital"),
    "name": _("Name"),
    "home": _("Home"),
    "work": _("Work"),
    "about": _("About the user"),
    "person": _("Somebody close"),
    "preference": _("A preference"),
    "request": _("A standing request"),
    "once": _("For one conversation"),
    "decision": _("A decision"),
    "plan": _("A plan"),
    "event": _("An event"),
    "change": _("A change"),
    "forget": _("A request to forget"),
    "smalltalk": _("Small talk"),
    "leans": _("Needs the turn before"),
    "paste": _("Pasted"),
    "pretend": _("Pretended"),
    "harness": _("By a program"),
    "guest": _("By somebody else"),
}
BLOCK_VERDICTS = {
    "returned": _("It is in the block, among the relevant lines."),
    "profile": _("It is in the profile, in whole or in part."),
    "invalidated": _("It is marked as never true, so no recall returns it. A curator can restore it."),
    "corrected": _("It says what a curator has since corrected, so recall returns the correction instead."),
    "owner": _("It has an owner, and the call names none. Add its owner's tag."),
    "tags": _("Its tags do not match those that the recall asked for."),
    "filters": _("Its metadata, document, speaker, role or time is not one that the recall asked for."),
    "types": _("Its type is not among those asked for, or an observation stands in for it."),
    "as_of": _("It did not hold at the time given in “As of”."),
    "superseded": _("It no longer holds, and this bank omits what no longer holds."),
    "in_prompt": _("The messages say it already, so it is not given back."),
    "repeat": _("Another line says the same."),
    "budget": _("It was chosen, but no room was left for it, or the profile has all that it tells."),
    "no_search": _("Nothing was searched for: the message is empty or small talk, or no room was left."),
    "rewords": _("It only rewords a sentence, and the block gives the speaker's own words."),
    "no_arm": _("It is in scope, but the search did not find it."),
    "floor": _("Its score is under a minimum that the call sets."),
    "not_needed": _("The message was read as a task that needs no memory, so only very close matches come."),
    "not_own": _("It was read as pasted or pretended, and those come only as one of the best matches."),
    "pleasantry": _(
        "It is a short reply of the assistant's, which comes only for a question about the past."
    ),
    "too_low": _("It ranked too low for the room that the block has."),
}
