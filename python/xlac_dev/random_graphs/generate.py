"""Makes the graph of a plan."""

from itertools import accumulate

from .builder import Builder, Plan
from .choices import Choices, Place
from .families import RECIPES
from .graph import Graph, reachable
from .networks import NETWORKS
from .outliers import add_outliers
from .ranges import Ranges

CHOICE = {has_sizes: [r for r in RECIPES if has_sizes or not r.needs_sizes] for has_sizes in (False, True)}
WEIGHTS = {has_sizes: list(accumulate(recipe.weight for recipe in CHOICE[has_sizes])) for has_sizes in CHOICE}
STEP_COUNTS = [1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 9]
"""A step is an op and what adapts its operands: about five nodes and one or two kernels."""
NETWORK_TURN = 4
"""One seed in so many makes a piece of a network, and the others make random steps."""
NETWORK_LIMIT = 1 << 18
BATCH_TURN = 6
"""With sizes, one seed in so many has just a batch size at run time."""
OUTLIER_CHANCE = 0.25


class Sample(Graph):
    """A graph, with what shrinking needs to know of it."""

    def __init__(self, plan: Plan) -> None:
        self.is_network = plan.seed % NETWORK_TURN == NETWORK_TURN - 1
        if self.is_network:
            builder = Builder(plan, [NETWORKS[plan.seed // NETWORK_TURN % len(NETWORKS)]], [1])
            builder.limit = NETWORK_LIMIT
        else:
            builder = Builder(plan, CHOICE[plan.has_sizes], WEIGHTS[plan.has_sizes])
            if plan.has_sizes and plan.seed % BATCH_TURN == 0:
                builder.add_batch()
            builder.add_steps(builder.draw.random.choice(STEP_COUNTS))
        while not builder.results:
            builder.add_steps(1)
        self.plan, self.results = plan, builder.results
        wanted = choose_fetches(builder) if plan.fetches is None else plan.fetches
        self.places = [place for place in wanted if place in builder.results]
        fetches, draw = [builder.results[place] for place in self.places], Choices(plan.seed, (0, 0), {})
        # What TensorFlow's kernels make of a NaN can depend on its place in a vector.
        if not plan.for_tensorflow and not self.is_network and draw.chance(OUTLIER_CHANCE):
            fetches = add_outliers(draw, fetches)
        super().__init__(fetches, builder.bound)
        self.ranges = Ranges(self, Choices(plan.seed, (0, 1), {})) if plan.has_sizes else None
        names = {node.name.rpartition("_")[0] for node in self.all_nodes}
        self.choices = {
            step: draw.made
            for step, draw in builder.choices.items()
            if not step or "_".join(map(str, [builder.prefix, *step])) in names
        }
        """The choices of the steps that the fetches need."""


def choose_fetches(builder: Builder) -> list[Place]:
    """The results that nothing uses, some that something does, and some twice."""
    draw = Choices(builder.plan.seed, (0,), {})
    used = {x for node in reachable(x.node for x in builder.results.values()) for x in node.inputs}
    places = [place for place, x in builder.results.items() if x not in used or draw.chance(0.12)]
    if draw.chance(0.1):
        places.append(draw.one_of(places))
    return draw.shuffled(places)
