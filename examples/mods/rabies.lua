-- A mod. It defines a component, gives it to the game's wolf, and adds two systems.
-- Whatever must last from tick to tick goes in a component: a Lua variable is not rolled back or saved.

component("rabies", {
    {"days", 0},
    {"strain", "mild"},
    {"caughtFrom", NOBODY},
})

definitions [[{"patches": {
    "wolf": {"components": {"health": {"hp": 60}, "rabies": {"strain": "furious"}}}
}}]]

local days, caughtFrom = field("rabies", "days"), field("rabies", "caughtFrom")
local hp, prey = field("health", "hp"), field("hunter", "prey")

system({with = {"rabies", "health"}}, function(animal)
    set(animal, days, get(animal, days) + 1)
    set(animal, hp, get(animal, hp) - 1)
end)

system({with = {"rabies", "hunter"}}, function(hunter)
    local victim = get(hunter, prey)
    if get(hunter, days) >= 5 and not get(victim, days) then
        give(victim, "rabies", {[caughtFrom] = hunter})
    end
end)
