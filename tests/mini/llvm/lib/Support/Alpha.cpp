// Alpha.cpp and Beta.cpp clash over this name.
static int helper()
{
    return 1;
}

int alpha()
{
    return helper();
}
