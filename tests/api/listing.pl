# Prints the public items of a crate, from the pages that rustdoc wrote into the folder given.
use strict;
use warnings;

my $folder = shift;
my ($crate) = $folder =~ m{([^/]+)$};

sub page {
    open my $file, '<', "$folder/$_[0]" or die "$folder/$_[0]: $!\n";
    local $/;
    return scalar <$file>;
}

# Markup as code. Types of third parties keep their crate's name, so that a leak shows.
sub code {
    local $_ = shift;
    s{<summary.*?</summary>|<a href="#" class="tooltip".*?</a>}{}gs;
    s{<a [^>]*title="\w+ ((?!core::|alloc::|std::|bitfall)\w+::[\w:]+)">\w+</a>}{$1}g;
    s{</?div[^>]*>}{ }g;
    s{<[^>]*>}{}g;
    s/&lt;/</g, s/&gt;/>/g, s/&quot;/"/g, s/&#39;/'/g, s/&amp;/&/g;
    s/^ +| +$//gm;
    return $_;
}

sub one_line {
    local $_ = code(shift);
    s/\s+/ /g, s/\( /(/g, s/, \)/)/g, s/,$//;
    return $_;
}

my %links = reverse page('all.html') =~ m{<li><a href="([^"]+)">([\w:]+)</a></li>}g;
%links or die "$folder/all.html lists no items\n";

for my $name (sort keys %links) {
    my $page = page($links{$name});
    my ($declared) = $page =~ m{<pre class="rust item-decl">(.*?)</pre>}s or die "$name is not declared\n";
    print "${crate}::$name\n", map { "    $_\n" } grep { length } split /\n/, code($declared);

    # The order of blocks and methods is no part of the API, so both are sorted.
    my (%methods, %plain, $block);
    for my $part (split /(?=<h2 id="[\w-]+" class="section-header)/, $page) {
        my ($kind) = $part =~ /^<h2 id="((?:trait-|synthetic-)?implementations|foreign-impls)"/ or next;
        while ($part =~ m{<h([34]) class="code-header">(.*?)</h\1>}gs) {
            my ($level, $line) = ($1, one_line($2));
            if ($level == 4) {
                push @{ $methods{$block} }, $line if $kind eq 'implementations' || $line =~ /^type /;
                next;
            }
            $block = $line;
            next if $line =~ /\b(StructuralPartialEq|Freeze|\w*Unpin|\w*UnwindSafe) for/;
            if ($line =~ /^impl(?:<.*?>)? (!?[\w:]+) for (?!.* where )/ && $kind ne 'foreign-impls') {
                $plain{$1} = 1;
            } else {
                $methods{$block} //= [];
            }
        }
    }
    print "    impl ", join(', ', sort keys %plain), "\n" if %plain;
    print "    $_\n", map { "        $_\n" } sort @{ $methods{$_} } for sort keys %methods;
}
