// Alpha.cpp and Beta.cpp clash over this name.
static int helper()
{
    return 2;
}

int beta()
{
    return helper();
}
