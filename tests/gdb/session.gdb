set width 0
set print address off
break scene::look
run
up-silently
echo BEGIN\n
print ship
print nobody
print scene::HULL
print scene::SERVES
print scene::SCORE
print world
print object
print drone
gamekit-member world ship
gamekit-member &world 1100v1
gamekit-member world hive
print *(gamekit::World*)&litter
print *(gamekit::Entity*)&litter
print scene::OWES
python
for command in ("world gone", "world 0v1", "world 99999v1", "ship ship", "world"):
    try:
        gdb.execute("gamekit-member " + command)
    except gdb.error as error:
        print(error)
end
echo END\n
