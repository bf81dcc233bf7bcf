#nullable enable
using System;
using System.Threading.Tasks;
using Lorepack.Typed;
using UnityEngine;
using UnityEngine.Networking;

namespace Lorepack.Unity
{
    /// <summary>
    /// Opens a pack from a folder of StreamingAssets, on any platform. Call it from the main thread,
    /// and await the result: blocking on it would keep a download from ever finishing.
    /// </summary>
    public static class StreamingPack
    {
        /// <summary>
        /// On Android the assets are inside the APK, and on WebGL they are on a server. Unity then
        /// gives a URL, which only a web request can read.
        /// </summary>
        private static bool NeedsRequests => Application.streamingAssetsPath.Contains("://");

        /// <summary>
        /// Opens the pack in its closest language to the player's locales, or else in its default
        /// language. The files are mapped where the platform allows it, and otherwise copied.
        /// </summary>
        /// <param name="folder">The pack's folder, relative to StreamingAssets.</param>
        /// <param name="locales">The locales, in order of preference.</param>
        public static async Task<Pack> OpenAsync(string folder, params string[] locales)
        {
            if (!NeedsRequests)
            {
                using Pack mapped = Pack.Open(PathOf(folder));
                return mapped.WithClosestLanguage(locales);
            }

            using PackFile data = await DownloadAsync(PathOf(folder) + "/data.lore");
            using Pack withoutTexts = Pack.FromFiles(data);
            // A URL cannot be listed, so the data file says which languages there are.
            string[] built = withoutTexts.BuiltLanguages() ?? Array.Empty<string>();
            string tag = withoutTexts.ClosestLanguage(locales, built) ?? withoutTexts.DefaultLanguage;
            using PackFile texts = await LanguageAsync(folder, tag);
            return Pack.FromFiles(data, texts);
        }

        /// <summary>Switches generated tables, whose pack came from <see cref="OpenAsync"/>, to a language.</summary>
        public static async Task SwitchLanguageAsync(TableSet tables, string folder, string tag)
        {
            // A language that is given as a file would no longer follow the builds in the folder.
            if (!NeedsRequests)
            {
                tables.SwitchLanguage(tag);
                return;
            }
            using PackFile texts = await LanguageAsync(folder, tag);
            tables.SwitchLanguage(texts);
        }

        /// <summary>Returns one language's file, for <c>Pack.WithLanguage</c>.</summary>
        public static async Task<PackFile> LanguageAsync(string folder, string tag)
        {
            string path = $"{PathOf(folder)}/text.{tag}.lore";
            if (NeedsRequests)
            {
                return await DownloadAsync(path);
            }
            return PackFile.Map(path);
        }

        private static string PathOf(string folder)
        {
            return $"{Application.streamingAssetsPath}/{folder}".TrimEnd('/');
        }

        private static async Task<PackFile> DownloadAsync(string url)
        {
            using UnityWebRequest request = UnityWebRequest.Get(url);
            var finished = new TaskCompletionSource<bool>();
            request.SendWebRequest().completed += _ => finished.SetResult(true);
            await finished.Task;
            if (request.result != UnityWebRequest.Result.Success)
            {
                throw new PackException(PackStatus.Io, $"cannot read {url}: {request.error}");
            }
            return PackFile.Copy(request.downloadHandler.data);
        }
    }
}
