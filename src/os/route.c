#include "os/route.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <unistd.h>

static const char *address_text(const struct sockaddr_in *address)
{
    char text[INET_ADDRSTRLEN];
    return text_copy(inet_ntop(AF_INET, &address->sin_addr, text, sizeof text));
}

bool route_find(const char *host, long port, struct route *route, struct diag *diag)
{
    struct addrinfo *found;
    int problem = getaddrinfo(host, "9", &(struct addrinfo){.ai_family = AF_INET}, &found);
    if (problem) {
        diag_error(diag, NULL, "cannot find the host %s: %s", host, gai_strerror(problem));
        return diag_remedy(diag, "give its IPv4 address");
    }
    struct sockaddr_in there = *(struct sockaddr_in *)found->ai_addr, here = {0};
    freeaddrinfo(found);

    /* Connecting a datagram socket only asks the kernel for the route. */
    socklen_t size = sizeof here;
    int probe = socket(AF_INET, SOCK_DGRAM, 0), listener = socket(AF_INET, SOCK_STREAM, 0);
    bool ok = (connect(probe, (struct sockaddr *)&there, size) == 0 &&
               getsockname(probe, (struct sockaddr *)&here, &size) == 0) ||
              diag_errno(diag, "find a route to", host);
    here.sin_port = htons((uint16_t)port);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    ok = ok && ((bind(listener, (struct sockaddr *)&here, size) == 0 &&
                 getsockname(listener, (struct sockaddr *)&here, &size) == 0) ||
                diag_errno(diag, "listen on", text_format("%s:%ld", address_text(&here), port)));
    close(probe);
    close(listener);
    *route = (struct route){address_text(&here), address_text(&there), ntohs(here.sin_port)};
    return ok;
}
