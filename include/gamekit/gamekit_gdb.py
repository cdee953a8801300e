"""Pretty-printers for gamekit, and the command gamekit-member. In gdb: source PATH/include/gamekit/gamekit_gdb.py

They only read memory, so they work on a core dump too. They know the private layout of the headers beside this file.
"""

import re

import gdb
import gdb.printing

BLOCK_SIZE = 1024
WORD_SIZE = 64
TAG_BITS = 12
MOST_LISTED = 100
MOST_KEYS = 10000  # more, and the object is not constructed yet


def elements(vector):
    if int(vector["size_"]) > min(int(vector["capacity_"]), MOST_KEYS):
        raise gdb.error("the object is not constructed, or is damaged")
    return [vector["data_"][position] for position in range(int(vector["size_"]))]


def element(vector, position):
    return vector["data_"][position] if position < int(vector["size_"]) else None


def chain(first, following, most):
    """The first items of a linked list, which in an object that is not constructed may never end."""
    for _ in range(most):
        if not first:
            return
        yield first
        first = following(first)


def concrete(pointer):
    """The object as its most derived type, which is how a store or a part tells the type of its values."""
    return pointer.cast(pointer.dynamic_type).dereference()


def label_of(key):
    # Standard libraries name a string_view's two members differently.
    view = key["label_"]
    members = [view[field] for field in view.type.strip_typedefs().fields() if hasattr(field, "bitpos")]
    text, length = sorted(members, key=lambda member: member.type.strip_typedefs().code != gdb.TYPE_CODE_PTR)
    return text.string("utf-8", "backslashreplace", min(int(length), 200)) if int(length) else ""


def id_text(index, stamp):
    return f"{index}v{stamp >> TAG_BITS}" if stamp else "null"


def split_id(entity_id):
    return divmod(int(entity_id["bits_"]), 1 << 32)


def parts_of(keyed_parts, prefix):
    for part in chain(keyed_parts["first_"], lambda part: part["next"], MOST_KEYS):
        whole = concrete(part)
        try:
            value = whole["value"]
        except gdb.error:
            value = part["address"]
        yield prefix + label_of(part["key"]), value


def slot_of(page_table, index, size):
    """The address of an index's slot, or None."""
    page = element(page_table["pages_"], index // BLOCK_SIZE)
    piece = None if page is None else page["pieces"][int(index % BLOCK_SIZE >= WORD_SIZE)]
    return piece + index % BLOCK_SIZE * size if piece else None


class Store:
    def __init__(self, record):
        self.record = record
        self.column = record["column_"]
        self.label = label_of(record["key_"])
        self.is_custom = bool(record["custom_"])

    def summary(self):
        if self.is_custom:
            return "a custom store"
        if self.record["edges_"]:
            count = int(self.record["edges_"]["edges"]["lists_"]["entryCount_"]) // 2
            return f"{count} edge{'' if count == 1 else 's'}"
        count = int(self.column["size_"])
        return f"{count} {'relation' if self.record['relation_']['object_'] else 'value'}{'' if count == 1 else 's'}"

    def value_at(self, index):
        pages = self.column["pages_"]
        page = element(pages["pages_"], index // BLOCK_SIZE)
        if page is None or not int(page["words"][index % BLOCK_SIZE // WORD_SIZE]) >> index % WORD_SIZE & 1:
            return None
        if self.record["edges_"]:
            return "(edges)"
        if self.column["pooled_"]:
            pool = self.column["pool_"]
            cell = int(slot_of(pages, index, 4).cast(pool["firstFree_"].type.pointer()).dereference())
            chunk, offset = divmod(cell, 1 << int(pool["chunkShift_"]))
            address = element(pool["chunks_"], chunk)["data_"] + offset * int(pool["stride_"])
        else:
            address = slot_of(pages, index, int(self.column["type_"]["size"]))
        try:
            value_type = concrete(self.record["store_"]["object_"]).type.template_argument(0)
        except RuntimeError:  # the file that registered the store has no debug information
            return address.cast(gdb.lookup_type("void").pointer())
        return address.cast(value_type.pointer()).dereference()


class Members:
    """A World's data, by index."""

    def __init__(self, members):
        self.members = members
        self.storage = members["storage"]
        self.ids = self.storage["allocator"]["ids_"]["state_"]

    def stores(self):
        return [Store(owned["object_"].dereference()) for owned in elements(self.storage["stores"]["records_"])]

    def stamp_at(self, index):
        """0 if no member has the index."""
        stamp = element(self.ids["stamps"], index)
        return int(stamp) if stamp is not None and int(stamp) % (1 << TAG_BITS) else 0

    def id_at(self, index):
        return id_text(index, self.stamp_at(index))

    def is_active(self, index):
        bits = element(self.storage["activity"]["words_"], index // WORD_SIZE)
        return bits is None or not int(bits["inactive"]) >> index % WORD_SIZE & 1

    def _entry(self, pages, index):
        kind = pages.type.strip_typedefs().template_argument(0)
        slot = slot_of(pages["pages_"], index, kind.sizeof)
        return None if slot is None else slot.cast(kind.pointer()).dereference()

    def kin_of(self, index, link):
        links = self._entry(self.storage["hierarchy"]["links_"], index)
        successor = 0 if links is None else int(links[link]["successor_"])
        return successor - 1 if successor else None

    def children_of(self, index):
        """The first of them, each as its place among its siblings and its id."""
        child, found = self.kin_of(index, "firstChild"), []
        while child is not None and len(found) <= MOST_LISTED:
            found.append((int(self._entry(self.storage["records"]["records_"], child)["place"]), self.id_at(child)))
            child = self.kin_of(child, "next")
        return found

    def object_at(self, index):
        page = element(self.members["objects"]["table_"]["pages_"], index // BLOCK_SIZE)
        if page is None or not page["data_"]:
            return None
        entity = page["data_"].cast(gdb.lookup_type("gamekit::Entity").pointer().pointer())[index % BLOCK_SIZE]
        return entity.dereference() if entity else None

    def values_of(self, index):
        for store in self.stores():
            value = None if store.is_custom else store.value_at(index)
            if value is not None:
                yield store.label, value


def locals_of(entity):
    extras = entity["node_"]["extras"]["object_"]
    if extras:
        yield from parts_of(extras["components"], "local:")
        yield from parts_of(extras["contexts"], "context:")


def list_text(texts):
    return "[" + ", ".join(texts[:MOST_LISTED] + ["..."] * (len(texts) > MOST_LISTED)) + "]"


class Words:
    """Text that gdb prints without quotes."""

    def __init__(self, text):
        self.text = text

    def to_string(self):
        return self.text


class Listing:
    """Reads all at once, since `info locals` also prints objects that are not constructed yet."""

    def __init__(self, reader, value):
        try:
            source = reader(value)
            self.title, self.entries = source.title(), list(source.entries())
        except (gdb.error, ValueError, OverflowError):
            self.title, self.entries = "<not constructed, or optimized out>", []

    def to_string(self):
        return self.title

    def children(self):
        return iter(self.entries)


class EntityReader:
    def __init__(self, entity):
        self.entity = entity
        self.node = entity["node_"]
        self.index, self.stamp = split_id(self.node["id"])
        owner = self.node["owner"]
        self.members = Members(concrete(owner)["members_"].dereference()) if owner else None

    def title(self):
        state = str(self.node["state"]["current_"]).rpartition(":")[2]
        return f"Entity {id_text(self.index, self.stamp)}, {state}" if self.members else f"Entity, {state}"

    def entries(self):
        below = []
        if self.members:
            yield from self.members.values_of(self.index)
            below += self.members.children_of(self.index)
        yield from locals_of(self.entity)
        for child in chain(self.node["firstUnowned"], lambda child: child["node_"]["nextUnowned"], MOST_LISTED + 1):
            below.append((int(child["node_"]["place"]) if self.members else 0, f"(gamekit::Entity *) {int(child):#x}"))
        if below:
            yield "children", list_text([text for _, text in sorted(below, key=lambda entry: entry[0])])


class WorldReader:
    def __init__(self, world):
        self.members = Members(world["core_"])

    def title(self):
        count = int(self.members.ids["liveCount"])
        return f"World of {count} member{'' if count == 1 else 's'}"

    def entries(self):
        for store in self.members.stores():
            yield store.label, store.summary()
        yield from parts_of(self.members.members["contexts"], "context:")


class Printers(gdb.printing.PrettyPrinter):
    KEY = re.compile(r"gamekit::((Component|Context|Edge|Event|Relation)?Key)(Base|<.*>)?$")

    def __call__(self, value):
        if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        name = value.type.strip_typedefs().unqualified().tag or ""
        if name == "gamekit::EntityId":
            return Words("<optimized out>" if value.is_optimized_out else id_text(*split_id(value)))
        if name == "gamekit::Entity":
            return Listing(EntityReader, value)
        if name == "gamekit::World":
            return Listing(WorldReader, value)
        key = self.KEY.match(name)
        return Words(f'{key.group(1)} "{label_of(value)}"') if key else None


class MemberCommand(gdb.Command):
    """Print one member's values.
    Usage: gamekit-member WORLD ID
    WORLD is an expression, in quotes if it has spaces. ID is an expression too, or is written as 12v3."""

    def __init__(self):
        super().__init__("gamekit-member", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    @staticmethod
    def evaluate(expression, wanted):
        value = gdb.parse_and_eval(expression)
        while value.type.strip_typedefs().code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF):
            value = value.referenced_value()
        if value.type.strip_typedefs().unqualified().tag != wanted:
            raise gdb.GdbError(f"{expression} is a {value.type}, not a {wanted}.")
        return value

    def invoke(self, argument, from_tty):
        words = gdb.string_to_argv(argument)
        if len(words) < 2:
            raise gdb.GdbError("Usage: gamekit-member WORLD ID")
        members = Members(self.evaluate(words[0], "gamekit::World")["core_"])
        given = " ".join(words[1:])
        if re.fullmatch(r"[0-9]+v[0-9]+", given):
            index = int(given.partition("v")[0])
            alive = members.id_at(index) == given
        else:
            index, stamp = split_id(self.evaluate(given, "gamekit::EntityId"))
            alive = stamp != 0 and members.stamp_at(index) == stamp
        if not alive:
            raise gdb.GdbError(f"{given} is not a live member of this World.")

        lines = list(members.values_of(index))
        entity = members.object_at(index)
        lines += [] if entity is None else locals_of(entity)
        lines += [(store.label, "(a custom store, not read)") for store in members.stores() if store.is_custom]
        lines += [] if members.is_active(index) else [("active", "false")]
        parent = members.kin_of(index, "parent")
        lines += [] if parent is None else [("parent", members.id_at(parent))]
        children = [text for _, text in members.children_of(index)]
        lines += [("children", list_text(children))] if children else []
        gdb.write(f"Member {members.id_at(index)}\n" + "".join(f"  {name} = {value}\n" for name, value in lines))


gdb.printing.register_pretty_printer(None, Printers("gamekit"), replace=True)
MemberCommand()
