"""Holds sentences on unrelated subjects, to check an export and to see how a model scores unrelated texts."""

PROBES = (
    "Which train did you take to the coast?",
    "谁负责下个季度的预算？",
    "The soup needs more salt and ten minutes on a low flame.",
    "My sister passed her driving test at the third attempt.",
    "We moved the nightly backup to a second disk.",
    "Rain stopped the match just after half time.",
    "The landlord will repaint the hallway before the lease is renewed.",
    "I have never been able to finish that novel.",
    "医生建议他每天散步半小时。",
    "这台打印机总是卡纸，得找人来修。",
    "博物馆周一不开门，我们改天再去吧。",
    "Los tomates del huerto ya están maduros.",
)
