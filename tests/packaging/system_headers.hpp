#pragma once

// System headers that games include, and that define many macros with plain names.

#if __has_include(<linux/fs.h>)
#include <linux/fs.h>
#include <linux/input.h>
#include <sys/sysmacros.h>
#include <sys/user.h>
#endif

#if __has_include(<termios.h>)
#include <arpa/inet.h>
#include <dlfcn.h>
#include <netdb.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <syslog.h>
#include <termios.h>
#endif

#if __has_include(<X11/Xlib.h>) && __has_include(<X11/X.h>) // they come in two packages
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>
#endif
