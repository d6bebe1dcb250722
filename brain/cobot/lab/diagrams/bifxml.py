"""Writes an influence diagram as XMLBIF 0.3, with the decision and utility variables that aGrUM adds to it.

A decision follows the earlier ones, and has no other parent: what is observed is to be given as evidence.
"""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.influence_diagram import InfluenceDiagram


def as_bifxml(diagram: InfluenceDiagram, states: Mapping[str, Sequence[str]]) -> bytes:
    root = Element("BIF", VERSION="0.3")
    network = SubElement(root, "NETWORK")
    for node in [*states, *diagram.utilities]:
        kind = "decision" if node in diagram.decisions else "nature" if node in states else "utility"
        variable = SubElement(network, "VARIABLE", TYPE=kind)
        SubElement(variable, "NAME").text = node
        for state in states.get(node, ["0"]):
            SubElement(variable, "OUTCOME").text = state
    for node in states:
        if node in diagram.decisions:
            _define(network, node, diagram.decisions[: diagram.decisions.index(node)], None)
        else:
            _define(network, node, diagram.parents(node), diagram.table(node))
    for node, (parents, table) in diagram.utilities.items():
        _define(network, node, parents, table)
    indent(root)
    written: bytes = tostring(root, "utf-8", xml_declaration=True)
    return written


def _define(network: Element, node: str, parents: Sequence[str], table: Floats | None) -> None:
    definition = SubElement(network, "DEFINITION")
    SubElement(definition, "FOR").text = node
    for parent in parents:
        SubElement(definition, "GIVEN").text = parent
    if table is not None:
        SubElement(definition, "TABLE").text = " ".join(f"{value:.9g}" for value in table.ravel().tolist())
